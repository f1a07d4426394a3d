-- AlterTable
ALTER TABLE "openings" ADD COLUMN     "arrivals" TEXT[];
