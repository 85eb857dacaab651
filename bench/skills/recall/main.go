// Recall measures how often a fresh wording finds its skill among many, by embedder and by keyword.
//
//	go run ./bench/skills/recall tandem.yaml bench/skills/many.tsv
//
// The table has a header, then a skill a line: name, description, one example, and the wording to try.
// The built-in skills compete too.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"tandem/internal/config"
	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

type probe struct{ skill, task string }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: recall CONFIG TABLE")
	}
	if err := measure(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func measure(configPath, tablePath string) error {
	all, probes, err := readTable(tablePath)
	if err != nil {
		return err
	}
	c, err := config.Load(configPath, os.Environ())
	if err != nil {
		return err
	}
	models, err := pool.New(c.Pool())
	if err != nil {
		return err
	}
	defer models.Close()
	embed := func(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
		req.Target = pool.Target{Tier: pool.Embedder}
		return models.Embed(ctx, req)
	}
	all = append(all, builtin.All()...)
	index, counts := planner.NewIndex(all), map[string]int{}
	for _, p := range probes {
		list, err := index.Shortlist(context.Background(), embed, p.task)
		if err != nil {
			return err
		}
		wanted := func(m planner.Match) bool { return m.Skill == p.skill }
		for name, holds := range map[string]bool{
			"probes":          true,
			"first":           wanted(list[0]),
			"shortlisted":     slices.ContainsFunc(list, wanted),
			"in_prompt":       slices.ContainsFunc(list.Contenders(), wanted),
			"sure":            list.Sure(),
			"sure_and_right":  list.Sure() && wanted(list[0]),
			"keyword_listing": slices.ContainsFunc(index.ByKeyword(p.task, all), func(s skills.Skill) bool { return s.Name == p.skill }),
		} {
			if holds {
				counts[name]++
			}
		}
		counts["skills_in_prompts"] += len(list.Contenders())
	}
	return json.NewEncoder(os.Stdout).Encode(counts)
}

func readTable(path string) (all []skills.Skill, probes []probe, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if len(cells) != 4 {
			return nil, nil, fmt.Errorf("%s:%d: want 4 cells, got %d", path, i+2, len(cells))
		}
		all = append(all, skills.Skill{Name: cells[0], Description: cells[1], Examples: []skills.Example{{Task: cells[2]}}})
		probes = append(probes, probe{cells[0], cells[3]})
	}
	return all, probes, nil
}
