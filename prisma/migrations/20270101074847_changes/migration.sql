-- AlterTable
ALTER TABLE "changes" DROP COLUMN "heavy",
ADD COLUMN     "failed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "reverts" INTEGER;

-- CreateIndex
CREATE INDEX "changes_reverts_idx" ON "changes"("reverts");
