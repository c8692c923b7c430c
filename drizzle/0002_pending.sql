ALTER TABLE "indexloom"."pending_keys" DROP COLUMN "sending";--> statement-breakpoint
ALTER TABLE "indexloom"."pending_keys" DROP COLUMN "resting";