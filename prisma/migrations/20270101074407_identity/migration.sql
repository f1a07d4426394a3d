-- AlterTable
ALTER TABLE "tenants" ADD COLUMN     "listed" TEXT[];
