ALTER TABLE "indexloom"."generations" ADD COLUMN "verdict" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "request" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "swap" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "tuning" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "tuned_from" integer;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "replaced_by" integer;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "keep_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "has_rejected" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "declined" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "tests" json;--> statement-breakpoint
ALTER TABLE "indexloom"."generations" ADD COLUMN "load_ms" bigint;--> statement-breakpoint
UPDATE "indexloom"."generations" SET "load_ms" = extract(epoch FROM "current_at" - "created_at") * 1000;--> statement-breakpoint
-- Nothing recorded can tell whether a swap that was cut off took effect, so its index is built again.
UPDATE "indexloom"."generations" serving SET "rebuild_reason" = coalesce(serving."rebuild_reason", 'The upgrade cut off a swap.')
FROM "indexloom"."generations" cut
WHERE cut."state" = 'swapping' AND serving."state" = 'current'
  AND (cut."pipeline_id", cut."address", cut."index_name") = (serving."pipeline_id", serving."address", serving."index_name");--> statement-breakpoint
UPDATE "indexloom"."generations" SET "state" = 'preparing' WHERE "state" = 'swapping';
