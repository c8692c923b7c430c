import { API_ROOT } from '@/lib/model/api/endpoint';
import { IndexloomError } from '@/lib/model/errors';
import { errorResponse } from '@/lib/services/http/error-response';

function notFound(): Response {
  const remedy = `${API_ROOT}/openapi.json lists the routes.`;
  return errorResponse(new IndexloomError('not_found', 'The API has no such route.', { remedy }));
}

export { notFound as DELETE, notFound as GET, notFound as PATCH, notFound as POST, notFound as PUT };
