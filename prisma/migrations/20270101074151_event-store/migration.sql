-- CreateTable
CREATE TABLE "timelines" (
    "id" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "timelines_pkey" PRIMARY KEY ("id")
);
