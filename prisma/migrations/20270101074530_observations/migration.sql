-- AlterTable
ALTER TABLE "agent_contacts" ADD COLUMN     "unplaced_on" TEXT;
