import * as api from '@/lib/model/api/releases';
import { handle } from '@/lib/services/http/handle';
import { runSearchTests } from '@/lib/services/releases/search-tests';

export const POST = handle(api.runSearchTests, (context, { params }) => runSearchTests(context, params.id));
