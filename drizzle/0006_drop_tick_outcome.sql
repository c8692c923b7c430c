ALTER TABLE "indexloom"."schedules" DROP COLUMN "last_reason";--> statement-breakpoint
ALTER TABLE "indexloom"."schedules" DROP COLUMN "last_outcome";