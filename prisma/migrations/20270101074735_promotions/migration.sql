-- CreateTable
CREATE TABLE "promotions" (
    "id" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "stream_version" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "active" BOOLEAN NOT NULL,
    "changes" INTEGER[],
    "arrivals" JSONB NOT NULL,

    CONSTRAINT "promotions_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "promotions_active_idx" ON "promotions"("active");
