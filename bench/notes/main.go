// Command notes measures how often a question finds its own passage in a vault of a suite's documents.
//
//	go run ./bench/notes tandem.yaml reading.jsonl
//
// It searches with the config's embedder and by keyword alone, and counts by the middle part of each
// case's id, which is the language in "reading-en-1". A note's name is a number, and so gives nothing away.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/config"
	"tandem/internal/notes"
)

const top = 3

type question struct{ id, text, note string }

type tally struct{ asked, first, inTop int }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: notes CONFIG SUITE")
	}
	if err := measure(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, configPath, suitePath string) error {
	c, err := config.Load(configPath, os.Environ())
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "vault")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	questions, err := writeVault(suitePath, folder)
	if err != nil {
		return err
	}
	c.Data, c.Notes = filepath.Join(folder, ".data"), []notes.Folder{{Path: folder}}
	byKeyword := notes.New(notes.Config{Dir: c.Data, Folders: c.Notes})
	defer byKeyword.Close()
	if err := score(ctx, byKeyword, questions); err != nil {
		return err
	}
	byBoth, closeVault := app.OpenNotes(c, time.Minute)
	defer closeVault()
	return score(ctx, byBoth, questions)
}

// writeVault makes a note of each different document.
func writeVault(suitePath, folder string) (questions []question, err error) {
	data, err := os.ReadFile(suitePath)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for line := range strings.Lines(string(data)) {
		var task harness.Task
		if err := json.Unmarshal([]byte(line), &task); err != nil || len(task.Documents) != 1 {
			return nil, fmt.Errorf("%s:%d: want a task with one document", suitePath, len(questions)+1)
		}
		text := task.Documents[0].Text
		if names[text] == "" {
			names[text] = fmt.Sprintf("%07d.md", len(names))
		}
		if err := os.WriteFile(filepath.Join(folder, names[text]), []byte(text), 0o600); err != nil {
			return nil, err
		}
		questions = append(questions, question{task.ID, task.Input, names[text]})
	}
	return questions, nil
}

func score(ctx context.Context, vault *notes.Vault, questions []question) error {
	report, err := vault.Update(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("%d notes, %d passages, embedder %q, notices %q\n", report.Notes, report.Passages, report.Embedder, report.Notices)
	tallies := map[string]tally{}
	for _, q := range questions {
		results, err := vault.Search(ctx, q.text, top)
		if err != nil {
			return err
		}
		if len(results.Notices) > len(report.Notices) {
			fmt.Printf("  %s: %q\n", q.id, results.Notices)
		}
		_, rest, _ := strings.Cut(q.id, "-")
		language, _, _ := strings.Cut(rest, "-")
		t := tallies[language]
		t.asked++
		switch rank := slices.IndexFunc(results.Hits, func(hit notes.Hit) bool { return hit.Name == q.note }); {
		case rank < 0:
			fmt.Printf("  missed %s: %s\n", q.id, q.text)
		case rank == 0:
			t.first++
			fallthrough
		default:
			t.inTop++
		}
		tallies[language] = t
	}
	for _, language := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[language]
		fmt.Printf("  %s: of %d, %d first and %d in the top %d\n", language, t.asked, t.first, t.inTop, top)
	}
	return nil
}
