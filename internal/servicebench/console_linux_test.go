package servicebench

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/queue"
	"tandem/internal/store"
)

// BenchmarkConsole times the routes that the console's pages read, on 100,000 stored tasks. A search that finds nothing costs the most.
func BenchmarkConsole(b *testing.B) {
	const run, copies = 500, 200
	n := serve(b, setup{})
	inParallel(b, 32, run, func(i int) error { return n.run(workloads[i%2].task("bulk", i)) })
	n.kill()
	n.multiply(run, copies)
	n.start()
	if err := n.run(harness.Task{Input: "Name a zebra.", Job: "small", Mode: harness.Direct}); err != nil {
		b.Fatal(err)
	}
	var newest queue.Page
	if err := n.request("GET /v1/tasks", "", nil, &newest); err != nil || n.progress("bulk").Done != run*copies {
		b.Fatalf("%v; progress %+v", err, n.progress("bulk"))
	}

	for _, route := range []struct{ name, path string }{
		{"newest", "/v1/tasks"},
		{"deep-page", "/v1/tasks?cursor=100"},
		{"common-word", "/v1/tasks?q=colour"},
		{"rare-word", "/v1/tasks?q=zebra"},
		{"absent-words", "/v1/tasks?q=colour+room+yak"},
		{"waiting", "/v1/tasks?status=waiting&limit=20"},
		{"absent-verdict", "/v1/tasks?verdict=rejected"},
		{"small-job", "/v1/tasks?job=small"},
		{"all-filters", "/v1/tasks?q=17&job=bulk&status=done&skill=calculator&verdict=unverified"},
		{"one-task", "/v1/tasks/" + newest.Tasks[1].TaskID + "/trace"},
		{"skill-records", "/v1/skills?records=true"},
	} {
		times := make([]time.Duration, 11)
		for i := range times {
			start := time.Now()
			if err := n.request("GET "+route.path, "", nil, nil); err != nil {
				b.Fatal(err)
			}
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		b.ReportMetric(milliseconds(times[len(times)/2]), route.name+"-ms")
	}
}

// multiply copies a stopped node's tasks, with their inputs and traces, since running so many would take minutes.
func (n *node) multiply(tasks, copies int) {
	db := must(sql.Open("sqlite", filepath.Join(filepath.Dir(n.config), "data", store.File)))
	defer db.Close()
	tx := must(db.Begin())
	for table, key := range map[string]string{"tandem_tasks": "seq", "tandem_inputs": "task", "tandem_events": "task", "tandem_search": "task"} {
		must(tx.Exec(`CREATE TEMP TABLE model AS SELECT * FROM ` + table))
		next := fmt.Sprintf("%s = %[1]s + %d", key, tasks)
		if table == "tandem_tasks" {
			next += ", id = lower(hex(randomblob(12)))"
		}
		for range copies - 1 {
			must(tx.Exec(`UPDATE model SET ` + next + `; INSERT INTO ` + table + ` SELECT * FROM model`))
		}
		must(tx.Exec(`DROP TABLE model`))
	}
	if err := tx.Commit(); err != nil {
		n.b.Fatal(err)
	}
}
