-- AlterTable
ALTER TABLE "live_policies" ADD COLUMN     "logged" TEXT NOT NULL DEFAULT '';
