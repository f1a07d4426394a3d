-- AlterTable
ALTER TABLE "users" ADD COLUMN     "admissions" TEXT NOT NULL DEFAULT '[]',
ADD COLUMN     "cluster_roles" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "subject" TEXT;

-- AlterTable
ALTER TABLE "tokens" ADD COLUMN     "clusters" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateIndex
CREATE INDEX "users_subject_idx" ON "users"("subject");
