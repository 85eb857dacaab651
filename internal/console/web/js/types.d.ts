// The parts of the API's replies that the console reads. /openapi.json describes them whole.

import type { Child } from './lib/dom.js';

export interface Place { item: string; query: URLSearchParams; signal: AbortSignal }
/** A page starts what it needs, stops it when the signal says so, and returns its view. */
export type Page = (place: Place) => () => Child;

export interface Check { name: string; passed: boolean; detail: string }
export interface Source { name: string; quote: string; place?: string }
export interface Step { skill: string; args: any; changed?: boolean; error?: object }
export interface Cost { calls: number; prompt_tokens: number; output_tokens: number }
export interface Approval { id: string; skill: string; args: unknown; doubts?: string[]; destroys?: string; diff?: string; no_diff?: string }

export interface Task {
  input: string; id?: string; now?: string; skill?: string; session?: string; world?: string; root?: string; mode?: string;
  schema?: unknown; form?: unknown; skills?: unknown[]; history?: unknown[];
  documents?: { name: string; text?: string; data?: string }[];
}

export interface TaskState {
  task_id: string; id: string; status: string; title: string; job?: string; place?: number;
  created_at: string; started_at?: string; ended_at?: string;
  answer?: string; value?: unknown; verdict?: string; reason?: string; notices?: string[];
  route?: { skill: string; by?: string }; steps?: Step[]; checks?: Check[]; sources?: Source[];
  approval?: Approval; error?: { code: string; message: string }; usage: Record<string, Cost>;
}

export interface TraceEvent { at: string; kind: string; text: string; skill?: string; reason?: string; data?: any }
export interface TaskRecord { task: Task; result: TaskState; trace: TraceEvent[] }
export interface TaskList { tasks: TaskState[]; next?: string }

export interface MarkedText {
  name: string; notices?: string[];
  parts: { text?: string; marks?: string[]; omitted?: number }[];
  tables?: { sheet?: string; header: string[]; rows: { number: number; cells: string[] }[] }[];
}

export interface Batch {
  id: string; name: string; job: string; created_at: string; columns: string[]; schema?: any; notices?: string[];
  progress: Record<string, number>;
}
export interface BatchRow { number: number; cells: string[]; needs_review?: boolean; result: TaskState; correction?: { value: unknown; note?: string } }
export interface BatchPreview { columns?: string[]; total: number; notices?: string[]; problem?: string; rows?: { line: number; input?: string; error?: string }[] }

export interface Endpoint {
  name: string; url: string; kind: string; optional: boolean; draining: boolean; up: boolean; healthy: boolean;
  breaker: string; last_error?: string; slots: number; in_flight: number; quarantined: number;
  models: Record<string, string>; resident: string[]; missing: string[]; tokens_per_second: Record<string, number>;
}
export interface Fleet { endpoints: Endpoint[] | null; waiting: number }
export interface Sample {
  at: string; queued: number; running: number; calls_waiting: number; tasks: number; task_seconds: number;
  endpoints?: Record<string, Record<string, number>>;
}

export interface Skill { name: string; description: string; effect: string; schema: any; examples?: { task: string; args: any; value?: unknown }[] }
export interface SkillList {
  skills: Skill[]; records?: Record<string, Record<string, number>>;
  files?: { path: string; skill?: string; mistakes?: { line?: number; message: string }[] }[];
}

export interface Office {
  now: string;
  inbox: { id: string; name: string; from: string; date: string; time: string; subject: string; body: string }[];
  events: { id: string; title: string; date: string; start_time: string; end_time: string; attendees?: string[]; location?: string }[];
  sent: { id: string; to: string; subject: string; body: string }[];
  messages: { id: string; to: string; text: string }[];
  reminders: { id: string; text: string; date: string; time: string }[];
  memories: { id: string; fact: string }[];
  files: { name: string; bytes: number; modified_at: string }[];
}
