'use client';
// Repeated at this level, so that the rail stays when a page fails.
export { default } from '../error';
