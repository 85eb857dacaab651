package notes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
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

	// Partial says that some folder, the latest changes, or a file whose name has a word of the
	// query were left out. The notices say which.
	Partial bool `json:"partial"`

	// Around has the hits again, note by note, each with the text that surrounds it.
	Around []Hit `json:"-"`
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

// A search is a query, and what is known of it so far.
type search struct {
	query  string
	limit  int
	model  string
	vector []float32 // nil: by keyword alone
}

// fits reports whether the index's vectors can be compared with the query's.
func (s search) fits(facts map[string]string) bool {
	return facts[factEmbedder] == s.model && facts[factWidth] == strconv.Itoa(len(s.vector))
}

func (v *Vault) search(ctx context.Context, query string, limit int) (Results, error) {
	changes := v.reading.request()
	s := search{query: query, limit: limit}
	var failure error
	s.model, s.vector, failure = v.embedQuery(ctx, query)
	results, listing := v.findEarly(ctx, s)
	report, current, err := v.patiently(ctx, changes)
	if err != nil {
		return Results{}, err
	}
	results.Notices, results.Partial = problemNotices(report.Problems, query)
	results.Partial = results.Partial || !current
	if !current {
		results.Notices = append(results.Notices, fmt.Sprintf("the notes are still being indexed (%s), so not all were searched; `tandem notes index` finishes that", v.Progress()))
	} else if len(report.Problems) > 0 && report.Notes == 0 {
		return Results{}, fmt.Errorf("%w: %s", ErrNoFolder, strings.Join(results.Notices, "; "))
	}
	if failure != nil {
		results.Notices = append(results.Notices, keywordsOnly(failure))
	}
	if listing != "" && listing == report.listing {
		return results, nil
	}
	err = v.withIndex(ctx, func(db *database) error {
		if s.vector != nil {
			notices, err := v.catchUp(ctx, db, s, current)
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
			if !s.fits(facts) {
				s.vector = nil
			}
			results.Hits, results.Around, err = v.find(ctx, tx, s)
			return err
		})
	})
	return results, err
}

// findEarly searches while the folders are still being looked at, since mostly nothing has changed.
// It returns the listing for which its hits hold, and none if the index needs any work first.
func (v *Vault) findEarly(ctx context.Context, s search) (found Results, listing string) {
	_, err := v.tryIndex(ctx, nil, func(db *database) error {
		return db.snapshot(ctx, func(tx *sql.Tx) error {
			facts, err := readFacts(ctx, tx)
			if err != nil || facts[factListing] == "" || s.vector != nil && !s.fits(facts) {
				return err
			}
			if s.vector != nil {
				if pending, err := countPending(ctx, tx); err != nil || pending > 0 {
					return err
				}
			}
			listing = facts[factListing]
			found.Hits, found.Around, err = v.find(ctx, tx, s)
			return err
		})
	})
	if err != nil { // the search proper will meet it again, and mend or report it
		return Results{}, ""
	}
	return found, listing
}

// problemNotices names every folder that is missing and the first few files, those first that may
// well hold what is sought. It reports whether there is any such folder or file.
func problemNotices(problems []Problem, query string) (notices []string, partial bool) {
	sought := index.Terms(query)
	var likely, others []string
	for _, p := range problems {
		switch {
		case p.Folder:
			notices = append(notices, p.Message)
		case !p.inPart && slices.ContainsFunc(index.Terms(title(p.Path)), func(term string) bool { return slices.Contains(sought, term) }):
			likely = append(likely, p.Message)
		default:
			others = append(others, p.Message)
		}
	}
	partial, files := len(notices)+len(likely) > 0, append(likely, others...)
	notices = append(notices, files[:min(len(files), problemsNamed)]...)
	if len(files) > problemsNamed {
		notices = append(notices, fmt.Sprintf("%d more files were not wholly read; `tandem notes index` names them", len(files)-problemsNamed))
	}
	return notices, partial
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
func (v *Vault) catchUp(ctx context.Context, db *database, s search, mayWait bool) (notices []string, err error) {
	if err := v.adopt(ctx, db, s.model, len(s.vector)); err != nil {
		return nil, err
	}
	pending, err := countPending(ctx, db)
	if err == nil && mayWait && pending > 0 && pending <= embeddedInPassing {
		var made Report
		if made, _, err = v.patiently(ctx, v.embedding.request()); err != nil {
			return nil, err
		}
		notices = slices.Clone(made.Notices)
		pending, err = countPending(ctx, db)
	}
	if pending > 0 {
		notices = append(notices, fmt.Sprintf("passages that have no embedding yet, and were searched by keyword alone: %d; `tandem notes index` finishes that", pending))
	}
	return notices, err
}
