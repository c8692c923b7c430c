import * as access from './access';
import * as alerts from './alerts';
import * as catalog from './catalog';
import * as connections from './connections';
import * as files from './files';
import * as inspection from './inspection';
import * as mappings from './mappings';
import * as monitoring from './monitoring';
import * as pipelines from './pipelines';
import * as rejections from './rejections';
import * as releases from './releases';
import * as runs from './runs';
import * as schedules from './schedules';
import * as session from './session';
import * as system from './system';

/** The modules that declare endpoints, under their headings in the OpenAPI document. */
export const AREAS: Record<string, object> = {
  Connections: connections,
  Catalog: catalog,
  Mappings: mappings,
  Pipelines: pipelines,
  Files: files,
  Runs: runs,
  Releases: releases,
  Monitoring: monitoring,
  Inspection: inspection,
  Rejections: rejections,
  Schedules: schedules,
  Alerts: alerts,
  Session: session,
  Access: access,
  System: system,
};
