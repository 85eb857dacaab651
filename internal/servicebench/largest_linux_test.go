package servicebench

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/queue"
)

// BenchmarkLargestTasks sends the costliest tasks that the limits allow to one server that may have
// 1 GiB: one by one, and then two of each at once.
func BenchmarkLargestTasks(b *testing.B) {
	n := configure(b, setup{})
	b.Cleanup(n.kill)
	n.process = n.command("serve")
	n.process.Path = must(exec.LookPath("sh"))
	n.process.Args = append([]string{"sh", "-c", `ulimit -d 1048576 && exec "$@"`, "sh"}, n.process.Args...)
	if err := n.process.Start(); err != nil {
		b.Fatal(err)
	}
	n.until("the server to answer", func() bool { return n.request("GET /healthz", "", nil, nil) == nil })

	tasks := largestTasks()
	run := func(i int) error {
		var s queue.State
		if err := n.request("POST /v1/tasks?wait=9m", "", tasks[i%len(tasks)], &s); err != nil || s.Status == harness.Done {
			return err
		}
		return fmt.Errorf("task %d is %s: %s", i, s.Status, fmt.Sprint(s.Error))
	}
	inParallel(b, 1, len(tasks), run)
	b.ReportMetric(peakMiB(n.process.Process.Pid), "one-by-one-peak-MiB")
	inParallel(b, 2*len(tasks), 2*len(tasks), run)
	b.ReportMetric(peakMiB(n.process.Process.Pid), "at-once-peak-MiB")
}

func largestTasks() []queue.TaskBody {
	about := func(question, skill string, d harness.Document) queue.TaskBody {
		return queue.TaskBody{Task: harness.Task{Input: question, Skill: skill, Fast: true, Documents: []harness.Document{d}}}
	}
	sentences := "Ann owns the ferry.\n\n" + numbered(3_300_000, func(i int) string { return fmt.Sprintf("Item %03d\n", i%1000) })
	distinct := "Id,Name,Amount,Code\n" + numbered(1_080_000, func(i int) string { return fmt.Sprintf("%d,n%x,%d,%d\n", i, i, i*7919%1_000_003, i*7) })
	wide := numbered(2000, func(i int) string { return fmt.Sprintf("c%d,", i) }) + "\n" +
		strings.Repeat(strings.Repeat("1,", 2000)+"\n", 3) + strings.Repeat("1,2\n", 24_990)
	return []queue.TaskBody{
		about("Who owns the ferry?", "reading", harness.Document{Name: "a.txt", Text: sentences}),
		about("What is the total amount?", "table", harness.Document{Name: "a.csv", Text: distinct}),
		about("What is the total amount?", "table", harness.Document{Name: "a.xlsx", Data: largestWorkbook()}),
		{Task: harness.Task{Input: "Count the rows.", Skill: "table"}, Form: must(json.Marshal(map[string]string{"op": "count", "csv": wide}))},
	}
}

func numbered(count int, line func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i))
	}
	return text.String()
}

// largestWorkbook has 2.7 million different numbers.
func largestWorkbook() []byte {
	rows := numbered(299_000, func(row int) string {
		return "<row>" + numbered(9, func(column int) string { return fmt.Sprintf("<c><v>%d</v></c>", row*9+column) }) + "</row>"
	})
	header := numbered(8, func(column int) string { return fmt.Sprintf(`<c t="str"><v>c%d</v></c>`, column) }) + `<c t="str"><v>Amount</v></c>`
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, text := range map[string]string{
		"_rels/.rels":                "<Relationships/>",
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="s.xml"/></Relationships>`,
		"xl/s.xml":                   "<worksheet><sheetData><row>" + header + "</row>" + rows + "</sheetData></worksheet>",
	} {
		must(must(w.Create(name)).Write([]byte(text)))
	}
	if err := w.Close(); err != nil {
		panic(err)
	}
	return packed.Bytes()
}
