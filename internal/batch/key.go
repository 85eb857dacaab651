package batch

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
)

// keyField is the JSON key, and the last CSV column, that holds a row's key.
const keyField = "batch_key"

// A rowID stands for a row's task, wherever in the input the row is.
type rowID [12]byte

// A key names one attempt at one row of one batch. It is the task's idempotency key, so the
// service recognises a row that it has accepted, and it marks a file as a batch's own output.
type key struct {
	batch   string
	attempt int
	row     rowID
}

// The row comes last and has a fixed length, so a key that was cut short never parses.
var keyPattern = regexp.MustCompile(`^(b[0-9a-f]{12})-(\d{1,6})-([0-9a-f]{24})$`)

func newBatchID() string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // it never fails
	return fmt.Sprintf("b%x", random)
}

func (k key) String() string { return fmt.Sprintf("%s-%d-%x", k.batch, k.attempt, k.row) }

func parseKey(text string) (key, bool) {
	match := keyPattern.FindStringSubmatch(text)
	if match == nil {
		return key{}, false
	}
	k := key{batch: match[1]}
	k.attempt, _ = strconv.Atoi(match[2])
	_, _ = hex.Decode(k.row[:], []byte(match[3]))
	return k, true
}

// rowIDs counts equal rows, since each is a task of its own.
type rowIDs map[rowID]uint32

func (seen rowIDs) next(r row) rowID {
	content, _ := json.Marshal(r.task) // it was decoded from JSON or made of text
	if r.fault != "" {
		content = fmt.Appendf(content, "%d %s", r.line, r.fault)
	}
	id := digest(content)
	seen[id]++
	return digest(fmt.Appendf(id[:], "%d", seen[id]))
}

func digest(content []byte) rowID {
	sum := sha256.Sum256(content)
	return rowID(sum[:len(rowID{})])
}
