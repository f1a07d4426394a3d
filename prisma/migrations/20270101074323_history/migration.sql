-- CreateTable
CREATE TABLE "openings" (
    "cluster" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "sources" TEXT[],
    "destinations" TEXT[],

    CONSTRAINT "openings_pkey" PRIMARY KEY ("cluster","revision")
);
