package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tandem/pool"
	"tandem/skills"
)

// readItself lends the models to a skill that fills its own form, and weighs what it claims.
func (r *run) readItself(ctx context.Context, skill skills.Skill) (proposal, error) {
	models := &lent{run: r, skill: skill.Name}
	read, err := skill.Reading.Read(ctx, models)
	if err = cmp.Or(models.fatal, err); err != nil {
		return proposal{}, err
	}
	for _, text := range read.Notices {
		r.notice("%s", text)
	}
	p := proposal{
		Step:     Step{Skill: skill.Name, Args: read.Args, Model: read.By.Model, Endpoint: read.By.Endpoint},
		Evidence: read.Evidence,
	}
	if read.By.Role != skills.Parser {
		p.Tier = string(read.By.Role)
	}
	var pairs []string
	for _, claim := range read.Claims {
		pair, gap, err := r.cover(ctx, claim)
		switch {
		case err != nil:
			return proposal{}, err
		case pair == "":
			p.Gaps = append(p.Gaps, claim.What+" is not covered: "+gap)
			continue
		case !slices.Contains(pairs, pair):
			pairs = append(pairs, pair)
		}
		p.Checks = append(p.Checks, skills.Check{Name: "second_reading", Passed: true, Detail: pair + " agree on " + claim.What})
	}
	if len(pairs) > 0 {
		p.Basis = strings.Join(pairs, ", and ") + " read the task alike"
	}
	p.Misread = skill.Effect != skills.Read && (p.Basis == "" || len(p.Gaps) > 0)
	return p, nil
}

// cover names two independent readers of a claim that have a vote, or says why there are none.
func (r *run) cover(ctx context.Context, claim skills.Claim) (pair, gap string, err error) {
	gap = "no second, independent reading confirms it"
	if r.task.Fast {
		gap = "a fast task gets no second reading"
	}
	if len(claim.Readers) < 2 {
		return "", gap, nil
	}
	var voters []skills.Reader
	for _, reader := range claim.Readers {
		lack, err := r.readerLacksVote(ctx, reader, claim.Kind)
		if err != nil {
			return "", "", err
		}
		if lack != "" {
			gap = lack
			continue
		}
		for _, earlier := range voters {
			switch {
			case !sameReader(earlier, reader):
				return nameOf(earlier) + " and " + nameOf(reader), "", nil
			case claim.Kind == skills.Choosing && isModel(reader) && earlier.Shuffled != reader.Shuffled:
				return "two readings of " + reader.Model + " with the options in different orders", "", nil
			}
		}
		voters = append(voters, reader)
	}
	return "", gap, nil
}

func (r *run) readerLacksVote(ctx context.Context, reader skills.Reader, kind skills.ReadingKind) (string, error) {
	switch {
	case reader.Role == skills.Parser, reader.Role == skills.Embedder && kind == skills.Choosing:
		return "", nil
	case !isModel(reader) || reader.Model == "":
		return fmt.Sprintf("%s has no vote in %s", nameOf(reader), kind), nil
	case reader.Corrected:
		return reader.Model + " read it this way only after it was corrected", nil
	}
	return r.lacksVote(ctx, usageOf(reader), kind)
}

func isModel(reader skills.Reader) bool {
	return reader.Role != skills.Parser && reader.Role != skills.Embedder
}

func usageOf(reader skills.Reader) pool.Usage {
	return pool.Usage{Model: reader.Model, Digest: reader.Digest}
}

func sameReader(a, b skills.Reader) bool {
	if isModel(a) && isModel(b) {
		return sameModel(usageOf(a), usageOf(b))
	}
	return a.Role == b.Role
}

func nameOf(reader skills.Reader) string {
	switch reader.Role {
	case skills.Parser:
		return "code"
	case skills.Embedder:
		return "the embedder"
	}
	return reader.Model
}
