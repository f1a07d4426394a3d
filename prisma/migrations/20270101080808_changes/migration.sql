-- AlterTable
ALTER TABLE "changes" ADD COLUMN     "asks_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "asks_in" TEXT[] DEFAULT ARRAY[]::TEXT[];
