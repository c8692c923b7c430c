ALTER TABLE "indexloom"."generations" ADD COLUMN "sweep" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "indexloom"."schedules" ADD COLUMN "skip_reason" text;--> statement-breakpoint
CREATE INDEX "runs_pipeline_id_mode_id_index" ON "indexloom"."runs" USING btree ("pipeline_id","mode","id");