package config

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

func (v value) integer(least, most int) int {
	text := v.text()
	if text == "" {
		return 0
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		v.fail("cannot use %q: write a whole number from %d to %d", text, least, most)
		return 0
	}
	return n
}

func (v value) boolean() bool {
	switch text := v.text(); strings.ToLower(text) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		v.fail("cannot use %q: write true or false", text)
	}
	return false
}

// duration returns a positive duration, or zero for an empty value.
func (v value) duration() time.Duration {
	text := v.text()
	if text == "" {
		return 0
	}
	d, ok := parseDuration(text)
	if !ok {
		v.fail("cannot use %q: write a time above zero with its unit, such as 90s, 10m, 12h or 30d", text)
		return 0
	}
	return d
}

var leadingDays = regexp.MustCompile(`^(\d{1,5}(?:\.\d+)?)(?:days?|d)(.*)$`)

func parseDuration(text string) (time.Duration, bool) {
	text = strings.ReplaceAll(text, " ", "")
	if m := leadingDays.FindStringSubmatch(text); m != nil {
		days, _ := strconv.ParseFloat(m[1], 64)
		text = strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + m[2]
	}
	d, err := time.ParseDuration(text)
	return d, err == nil && d > 0
}

func (v value) is(words ...string) bool {
	text := v.text()
	for _, word := range words {
		if strings.EqualFold(text, word) {
			return true
		}
	}
	return false
}

var sizeWithUnit = regexp.MustCompile(`^\d+(\.\d+)? ?[A-Za-z]+$`)

func (v value) size() int64 {
	text := v.text()
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 || !sizeWithUnit.MatchString(text) {
		v.fail("cannot use %q: write a size with its unit, such as 64MiB, or off", text)
		return 0
	}
	return int64(n)
}

// secret returns a value that goes into an HTTP header.
func (v value) secret() string {
	text := v.text()
	if strings.ContainsFunc(text, unicode.IsControl) {
		v.fail("the value holds a line break or another control character: write it on one line")
		return ""
	}
	return text
}

// path returns an absolute path. A relative one starts at the file, and ~ is the home folder.
func (v value) path() string {
	text := v.text()
	switch {
	case text == "":
		return ""
	case strings.ContainsFunc(text, unicode.IsControl):
		v.fail("the path holds a control character: write a Windows path without quotes, or in single quotes")
		return ""
	case text[0] == '~' && (len(text) == 1 || os.IsPathSeparator(text[1])):
		if v.file.env.Home() == "" {
			v.fail("there is no home folder for ~ to stand for: write the whole path")
			return ""
		}
		return filepath.Join(v.file.env.Home(), text[1:])
	case filepath.IsAbs(text):
		return filepath.Clean(text)
	}
	return filepath.Join(v.file.dir, text)
}

func (v value) folder() string {
	path := v.path()
	if info, err := os.Stat(path); path != "" && (err != nil || !info.IsDir()) {
		v.file.missing = path
		v.fail("%s is not a folder: create it, or correct the path, which starts at the config file", path)
	}
	return path
}

// each reads every item of a list that is not empty.
func (v value) each(read func(value) string) []string {
	var all []string
	for _, item := range v.list() {
		if text := read(item); text != "" {
			all = append(all, text)
		}
	}
	return all
}
