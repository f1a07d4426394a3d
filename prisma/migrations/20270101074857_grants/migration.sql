-- AlterTable
ALTER TABLE "grants" ADD COLUMN     "failed_at" TIMESTAMPTZ(3);
