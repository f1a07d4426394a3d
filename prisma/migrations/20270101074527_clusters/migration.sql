-- AlterTable
ALTER TABLE "clusters" ADD COLUMN     "inventory_at" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "placement" TEXT;

-- AlterTable
ALTER TABLE "revisions" ADD COLUMN     "deferred" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "placements" (
    "cluster" TEXT NOT NULL,
    "serial" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "revision" INTEGER NOT NULL,
    "inventory" JSONB NOT NULL,
    "name" TEXT NOT NULL,
    "content" BYTEA NOT NULL,
    "starts" BOOLEAN NOT NULL,

    CONSTRAINT "placements_pkey" PRIMARY KEY ("cluster","serial")
);

-- CreateIndex
CREATE UNIQUE INDEX "placements_name_key" ON "placements"("name");
