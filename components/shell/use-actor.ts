'use client';
import { createContext, useContext } from 'react';
import { hasRole, type Actor, type Role } from '@/lib/model/access';

export const ActorContext = createContext<Actor | undefined>(undefined);

export function useActor(): Actor {
  const actor = useContext(ActorContext);
  if (!actor) throw new Error('useActor needs the dashboard shell around it.');
  return actor;
}

/** Decides what to offer. The server checks the role again on every request. */
export function useCan(role: Role): boolean {
  return hasRole(useActor(), role);
}
