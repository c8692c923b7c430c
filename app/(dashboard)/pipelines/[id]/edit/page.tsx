import type { ReactNode } from 'react';
import { EditorScreen } from '@/components/editor/editor-screen';

export const metadata = { title: 'Editor' };

export default async function EditorPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <EditorScreen id={(await params).id} />;
}
