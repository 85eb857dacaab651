// Package eval measures tandem on tasks with known answers, and compares its modes.
//
// A [Bench] runs one task at a time on a harness that caches no reply and approves no real effect.
// A [Remote] is a bench in the process that owns the models' slots. A [Plan] takes cases from package
// suite through either in each mode, keeps what has ended so that it can resume, and sums the runs.
// It also calibrates, by running the same cases on one setting after another.
//
// The agent's tasks are not in a file. Each starts in a world of its own, and is graded by code on the
// difference between that world's first state and its last. What the agent says of its work counts
// only where the task is a question. Those tasks and their labels are model-written.
package eval
