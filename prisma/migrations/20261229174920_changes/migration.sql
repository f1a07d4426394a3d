-- AlterTable
ALTER TABLE "changes" DROP COLUMN "confirmed_at",
ADD COLUMN     "basis" TEXT,
ADD COLUMN     "evaluations" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "version" INTEGER NOT NULL DEFAULT 1;

-- CreateTable
CREATE TABLE "rechecks" (
    "change" INTEGER NOT NULL,
    "evaluations" INTEGER NOT NULL,
    "basis" TEXT NOT NULL,

    CONSTRAINT "rechecks_pkey" PRIMARY KEY ("change")
);
