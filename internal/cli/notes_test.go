package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tandem/internal/fakemodel"
	"tandem/internal/notes"
)

func (d *desk) withNotes(list string) {
	d.file("tandem.yaml", fmt.Sprintf("data: ./data\nnotes: %s\nendpoints: [{url: %q, kind: ollama, planner: small, embedder: small}]\n", list, d.endpoint.URL))
}

func TestNotesIndexAndSearch(t *testing.T) {
	d := newDesk(t)
	d.tandem("notes", "search", "kettle").want(2, "notes: [./vault]")
	d.tandem("skills", "show", "notes").want(2)
	d.withNotes("[./vault]")
	d.tandem("notes", "index").want(1, "cannot be opened")
	d.tandem("notes", "search", "kettle").want(1, "cannot be opened")

	d.file("vault/Kitchen.md", "# Kettle\n\nDescale it \x1b[2Jmonthly.\n")
	d.file("vault/photo.md", "\x00\xff\x00\x00\x01")
	d.file("vault/old.odt", "PK")
	d.tandem("notes", "index").want(0, "1 note, 1 passage", "embedded 1 passage", `"photo.md" is not text`, "old.odt")
	d.tandem("notes", "index", "--json").want(0, `"read":0`, `"embedded":0`, `"path":"photo.md"`)
	d.tandem("notes", "index", "--rebuild").want(0, "embedded 1 passage")
	d.tandem("notes", "search", "descaling", "kettles").want(0, "1. Kitchen.md (Kettle, line 3)\n   Descale it monthly.")
	d.tandem("notes", "search", "walrus", "--json").want(0, `"hits":[]`)
	d.tandem("notes", "search").want(2, "give some words")
	d.tandem("notes", "search", "-n", "0", "kettle").want(2, "--limit")
	d.tandem("notes", "search", strings.Repeat("kettle ", 400)).want(2, "2000")
	d.tandem("skills", "call", "notes", `{"question":"kettle"}`).want(0, "Kitchen.md")

	d.model.SetFault(fakemodel.Down)
	var got notes.Results
	err := json.Unmarshal([]byte(d.tandem("notes", "search", "--json", "kettle").want(0, "keyword alone").stdout), &got)
	if err != nil || len(got.Hits) != 1 || got.Hits[0].Heading != "Kettle" {
		t.Errorf("with the embedder down: %+v, %v", got, err)
	}
}

func TestNotesBesideAServer(t *testing.T) {
	d := newDesk(t)
	d.withNotes("[./vault]")
	d.file("vault/Kitchen.md", "Descale the kettle monthly.")
	d.file("vault/Private/Gifts.md", "A kettle for Oona.")
	url, _ := d.serve("")
	const task = `{"input": "Search my notes for kettle"}`
	if r := d.post(url, task); len(r.Sources) != 2 {
		t.Errorf("got %+v", r)
	}
	d.withNotes("[{path: ./vault, exclude: [private]}]")
	d.tandem("reload").want(0)
	if r := d.post(url, task); len(r.Sources) != 1 || r.Sources[0].Name != "Kitchen.md" {
		t.Errorf("after an exclusion: %+v", r)
	}

	// This config has no embedder, so the command can only have used the server's.
	d.file("tandem.yaml", fmt.Sprintf("data: ./data\nnotes: ./vault\nendpoints: [{url: %q, kind: ollama, planner: small}]\n", d.endpoint.URL))
	d.tandem("notes", "search", "--json", "kettle").want(0, "Kitchen.md", `"notices":[]`)
	resp, err := http.Post(url+"/owner/embed", "application/json", strings.NewReader("{}"))
	if err != nil || resp.Body.Close() != nil || resp.StatusCode == http.StatusOK {
		t.Errorf("the public address lends the embedder: %v", err)
	}
}
