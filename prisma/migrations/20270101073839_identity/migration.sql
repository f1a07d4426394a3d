-- AlterTable
ALTER TABLE "users" ADD COLUMN     "groups" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateIndex
CREATE INDEX "users_groups_idx" ON "users" USING GIN ("groups");
