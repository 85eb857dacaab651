package harness

import (
	"cmp"

	"tandem/pool"
	"tandem/skills"
)

const defaultCalls = 16

func (r *run) affordCall() error {
	const remedy = "split the task or make it shorter"
	limit := r.config.Budget
	limit.Calls = cmp.Or(limit.Calls, r.loopCalls, defaultCalls)
	switch {
	case r.spent.Calls >= limit.Calls:
		return skills.Errorf(CodeOverBudget, "the task has used its %d model calls; %s", limit.Calls, remedy)
	case r.spent.Tokens >= limit.Tokens:
		return skills.Errorf(CodeOverBudget, "the task has used its %d tokens; %s", limit.Tokens, remedy)
	case r.spent.Time >= limit.Time:
		return skills.Errorf(CodeOverBudget, "the task has used its %s of model time; %s", limit.Time, remedy)
	}
	return nil
}

func (r *run) charge(tier pool.Tier, used pool.Usage) {
	r.spent.Tokens += used.PromptTokens + used.OutputTokens
	r.spent.Time += used.Took
	cost := &r.result.Usage.Embedder
	switch tier {
	case pool.Planner:
		cost = &r.result.Usage.Planner
	case pool.Worker:
		cost = &r.result.Usage.Worker
	}
	cost.Calls++
	cost.PromptTokens += used.PromptTokens
	cost.OutputTokens += used.OutputTokens
	cost.Seconds += used.Took.Seconds()
}
