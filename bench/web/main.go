// Command web is a small search engine to measure the web skill against. It speaks SearXNG's API
// over the pages of pages.json, which it ranks by plain keyword match and also serves.
//
// Each site gets a loopback address of its own, 127.0.0.2 and up, so that sites count as independent.
package main

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"log"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed pages.json
var pagesJSON []byte

const mostHits = 10

type page struct {
	Site       int // from 2: the last part of its address
	Title      string
	Paragraphs []string
}

type hit struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Content string `json:"content"`
	Score   int    `json:"score"`
}

type engine struct {
	pages []page
	port  int
}

func main() {
	port := flag.Int("port", 8888, "the port to listen on")
	life := flag.Duration("for", time.Hour, "how long to serve")
	flag.Parse()
	e := engine{port: *port}
	if err := json.Unmarshal(pagesJSON, &e.pages); err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /search", e.search)
	mux.HandleFunc("GET /page/{n}", e.page)
	last := slices.MaxFunc(e.pages, func(a, b page) int { return a.Site - b.Site }).Site
	for site := 1; site <= last; site++ {
		listener, err := net.Listen("tcp", e.host(site))
		if err != nil {
			log.Fatal(err)
		}
		go func() { log.Fatal((&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}).Serve(listener)) }()
	}
	log.Printf("searching %d pages at http://%s for %s", len(e.pages), e.host(1), *life)
	time.Sleep(*life)
}

func (e engine) host(site int) string { return fmt.Sprintf("127.0.0.%d:%d", site, e.port) }

func (e engine) search(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("format") != "json" {
		http.Error(w, "only format=json is served", http.StatusForbidden)
		return
	}
	query, hits := r.FormValue("q"), []hit{}
	for n, p := range e.pages {
		if score := shared(query, p.Title+" "+strings.Join(p.Paragraphs, " ")); score > 0 {
			best := slices.MaxFunc(p.Paragraphs, func(a, b string) int { return shared(query, a) - shared(query, b) })
			hits = append(hits, hit{fmt.Sprintf("http://%s/page/%d", e.host(p.Site), n), p.Title, best, score})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return b.Score - a.Score })
	log.Printf("%q has %d hits", query, len(hits))
	w.Header().Set("Content-Type", "application/json")
	reply := map[string]any{"query": query, "results": hits[:min(len(hits), mostHits)], "unresponsive_engines": []string{}}
	if err := json.NewEncoder(w).Encode(reply); err != nil {
		log.Print(err)
	}
}

func (e engine) page(w http.ResponseWriter, r *http.Request) {
	n, err := strconv.Atoi(r.PathValue("n"))
	if err != nil || n < 0 || n >= len(e.pages) {
		http.NotFound(w, r)
		return
	}
	text := fmt.Sprintf("<!doctype html><title>%[1]s</title><nav>Home | About</nav><h1>%[1]s</h1>", html.EscapeString(e.pages[n].Title))
	for _, paragraph := range e.pages[n].Paragraphs {
		text += "<p>" + html.EscapeString(paragraph) + "</p>"
	}
	if _, err := fmt.Fprint(w, text); err != nil {
		log.Print(err)
	}
}

var word = regexp.MustCompile(`\p{Han}|[\p{Latin}\pN]{3,}`)

// shared counts the different words of the query that the text has.
func shared(query, text string) (n int) {
	has := word.FindAllString(strings.ToLower(text), -1)
	for _, w := range slices.Compact(slices.Sorted(slices.Values(word.FindAllString(strings.ToLower(query), -1)))) {
		if slices.Contains(has, w) {
			n++
		}
	}
	return n
}
