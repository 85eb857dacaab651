package workers

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"

	"tandem/pool"
)

// Edits to skills leave stale records behind, so a file past this size is begun anew.
const mostVectorFileBytes = 64 << 20

// A vectorFile is the path of one model's embeddings, or empty if none are kept. It is a cache:
// what cannot be read or written is embedded again. Processes share it by only ever appending.
type vectorFile string

// A vectorRecord is stored as the text's digest, the width, the numbers and a checksum of those.
type vectorRecord struct {
	text   [sha256.Size]byte
	vector Vector
}

const (
	wordBytes       = 4
	recordHeadBytes = sha256.Size + wordBytes
)

func vectorFileOf(dir string, model pool.Usage) vectorFile {
	if dir == "" || model.Digest == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(model.Model + "\n" + model.Digest))
	return vectorFile(filepath.Join(dir, hex.EncodeToString(sum[:16])+".vectors"))
}

func (f vectorFile) read() (records []vectorRecord) {
	if f == "" {
		return nil
	}
	data, err := os.ReadFile(string(f))
	if err != nil {
		return nil
	}
	for len(data) > 0 {
		record, size := decodeRecord(data)
		if size == 0 || len(data) > mostVectorFileBytes {
			_ = os.Remove(string(f)) // nothing appended after the damage could be read
			return nil
		}
		records, data = append(records, record), data[size:]
	}
	return records
}

// decodeRecord returns the first record and its size, which is zero if the record is damaged.
func decodeRecord(data []byte) (record vectorRecord, size int) {
	if len(data) < recordHeadBytes+wordBytes {
		return record, 0
	}
	width := binary.LittleEndian.Uint32(data[sha256.Size:])
	if uint64(width) > uint64((len(data)-recordHeadBytes)/wordBytes-1) {
		return record, 0
	}
	end := recordHeadBytes + int(width)*wordBytes
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return record, 0
	}
	record = vectorRecord{text: [sha256.Size]byte(data), vector: make(Vector, width)}
	for i := range record.vector {
		record.vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[recordHeadBytes+i*wordBytes:]))
	}
	return record, end + wordBytes
}

func (f vectorFile) append(records []vectorRecord) {
	if f == "" || os.MkdirAll(filepath.Dir(string(f)), 0o700) != nil {
		return
	}
	var data []byte
	for _, record := range records {
		start := len(data)
		data = binary.LittleEndian.AppendUint32(append(data, record.text[:]...), uint32(len(record.vector)))
		for _, x := range record.vector {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
	}
	if out, err := os.OpenFile(string(f), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = out.Write(data)
		_ = out.Close()
	}
}
