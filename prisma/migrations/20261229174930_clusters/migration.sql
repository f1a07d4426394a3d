-- AlterTable
ALTER TABLE "revisions" ADD COLUMN     "shaped_at" INTEGER NOT NULL DEFAULT 0;
