package notes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tandem/internal/index"
)

// Limits on a search.
const (
	MaxQuery = 2000 // characters
	MaxHits  = 100
)

const (
	shortlistLength = 40 // by keyword, and again by meaning

	// queryTimeout bounds the wait for the query's embedding. Past it, the search goes by keyword.
	queryTimeout = 15 * time.Second

	problemsNamed = 5
)

// Errors of a search that a caller acts on.
var (
	ErrBadQuery = errors.New("cannot search for that")
	ErrNoFolder = errors.New("no notes could be searched")
)

// Results are what a search found, best first.
type Results struct {
	Hits    []Hit    `json:"hits"`
	Notices []string `json:"notices"`

	// Partial says that some folder, or the latest changes, were left out. The notices say which.
	Partial bool `json:"partial"`
}

// Search takes in what has changed in the folders, and returns at most limit passages.
func (v *Vault) Search(ctx context.Context, query string, limit int) (Results, error) {
	query, limit = strings.TrimSpace(strings.ToValidUTF8(query, " ")), min(max(limit, 1), MaxHits)
	if n := utf8.RuneCountInString(query); n == 0 || n > MaxQuery {
		return Results{}, fmt.Errorf("%w: the query has %d characters; give from 1 to %d", ErrBadQuery, n, MaxQuery)
	}
	if len(v.folders()) == 0 {
		return Results{}, fmt.Errorf("%w: the config lists no folder under notes", ErrNoFolder)
	}
	results, err := v.search(ctx, query, limit)
	if errors.Is(err, errEmptied) {
		results, err = v.search(ctx, query, limit)
	}
	if err != nil {
		return Results{}, err
	}
	results.Notices = append(v.takeRemarks(), results.Notices...)
	return results, nil
}

var errEmptied = errors.New("it was emptied during the search")

func (v *Vault) search(ctx context.Context, query string, limit int) (Results, error) {
	report, current, err := v.patiently(ctx, v.reading)
	if err != nil {
		return Results{}, err
	}
	results := Results{Hits: []Hit{}, Notices: problemNotices(report.Problems)}
	results.Partial = !current || slices.ContainsFunc(report.Problems, func(p Problem) bool { return p.Folder })
	if !current {
		results.Notices = append(results.Notices, fmt.Sprintf("the notes are still being indexed (%s), so not all were searched; `tandem notes index` finishes that", v.Progress()))
	} else if results.Partial && report.Notes == 0 {
		return Results{}, fmt.Errorf("%w: %s", ErrNoFolder, strings.Join(results.Notices, "; "))
	}
	model, vector, failure := v.embedQuery(ctx, query)
	if failure != nil {
		results.Notices = append(results.Notices, keywordsOnly(failure))
	}
	err = v.withIndex(ctx, func(db *database) error {
		if vector != nil {
			notices, err := v.catchUp(ctx, db, model, len(vector), current)
			if results.Notices = append(results.Notices, notices...); err != nil {
				return err
			}
		}
		return db.snapshot(ctx, func(tx *sql.Tx) error {
			facts, err := readFacts(ctx, tx)
			if err != nil {
				return err
			}
			if current && facts[factNotes] == "" {
				return errEmptied
			}
			if facts[factEmbedder] != model || facts[factWidth] != strconv.Itoa(len(vector)) {
				vector = nil
			}
			results.Hits, err = v.find(ctx, tx, query, vector, limit)
			return err
		})
	})
	return results, err
}

// problemNotices names every folder that is missing, and the first few files.
func problemNotices(problems []Problem) (notices []string) {
	files := 0
	for _, p := range problems {
		if !p.Folder {
			files++
		}
		if p.Folder || files <= problemsNamed {
			notices = append(notices, p.Message)
		}
	}
	if files > problemsNamed {
		notices = append(notices, fmt.Sprintf("%d more files were not wholly read; `tandem notes index` names them", files-problemsNamed))
	}
	return notices
}

func (v *Vault) embedQuery(ctx context.Context, query string) (model string, vector []float32, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if model, err = v.model(ctx); err != nil {
		return "", nil, err
	}
	vectors, err := v.config.Embedder.Embed(ctx, model, []string{query})
	if err != nil {
		return "", nil, err
	}
	return model, vectors[0], nil
}

// catchUp embeds what a few edits have left pending, and says how many passages still are.
func (v *Vault) catchUp(ctx context.Context, db *database, model string, width int, mayWait bool) (notices []string, err error) {
	if err := v.adopt(ctx, db, model, width); err != nil {
		return nil, err
	}
	pending, err := countPending(ctx, db)
	if err == nil && mayWait && pending > 0 && pending <= embeddedInPassing {
		var made Report
		if made, _, err = v.patiently(ctx, v.embedding); err != nil {
			return nil, err
		}
		notices = slices.Clone(made.Notices)
		pending, err = countPending(ctx, db)
	}
	if pending > 0 {
		notices = append(notices, fmt.Sprintf("%d passages have no embedding yet, and were searched by keyword alone; `tandem notes index` finishes that", pending))
	}
	return notices, err
}

// find shortlists by keyword and, given a vector, by meaning, and then reranks.
func (v *Vault) find(ctx context.Context, tx *sql.Tx, query string, vector []float32, limit int) ([]Hit, error) {
	passages, err := column[int](ctx, tx, `SELECT coalesce((SELECT value FROM facts WHERE name = ? AND value != '0'), (SELECT count(*) FROM chunks))`, factPassages)
	if err != nil {
		return nil, err
	}
	length := max(limit, shortlistLength)
	ids, weights, err := byKeyword(ctx, tx, query, passages[0], length)
	if err == nil && vector != nil {
		var near []int64
		near, err = byMeaning(ctx, tx, vector, length)
		ids = append(ids, near...)
	}
	if err != nil {
		return nil, err
	}
	var shortlist []Hit
	var candidates []index.Candidate
	var hit Hit
	var inside, names string
	var stored sql.RawBytes
	err = each(ctx, tx, `SELECT folder, path, hash, names, heading, place, start, text, vector FROM chunks JOIN files ON files.id = file LEFT JOIN vectors USING (key)
		WHERE chunks.id IN (SELECT value FROM json_each(?)) ORDER BY folder, path, chunks.id`,
		[]any{asJSON(ids)}, []any{&hit.Folder, &inside, &hit.Version, &names, &hit.Heading, &hit.Place, &hit.Start, &hit.Text, &stored}, func() {
			if !v.searches(place{hit.Folder, inside}) {
				return
			}
			c := index.Candidate{Title: titleOf(inside, names, hit.Heading), Text: hit.Text}
			if p := packedVector(stored); vector != nil && p.width() == len(vector) {
				c.Cosine, c.Embedded = p.cosine(vector), true
			}
			hit.Name, hit.Title, hit.Cosine = v.name(place{hit.Folder, inside}), strings.TrimSpace(title(inside)+" "+names), c.Cosine
			shortlist, candidates = append(shortlist, hit), append(candidates, c)
		})
	hits := []Hit{}
	for _, m := range index.Rerank(query, weights, candidates) {
		if hit = shortlist[m.Position]; len(hits) < limit {
			hit.Score, hit.Coverage = math.Round(m.Score*1000)/1000, m.Coverage
			hits = append(hits, hit)
		}
	}
	return hits, err
}
