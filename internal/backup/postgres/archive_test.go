package postgres

import (
	"errors"
	"slices"
	"testing"
)

func TestNoRejectionIsLostBetweenParallelJobs(t *testing.T) {
	const (
		first  = "from TOC entry 11; 1259 16400 INDEX people_name app\n"
		second = "from TOC entry 12; 2606 16401 CONSTRAINT people people_pkey app\n"
		failed = "pg_restore: error: could not execute query: ERROR:  function does not exist\n"
		end    = "pg_restore: warning: errors ignored on restore: 2\n"
	)
	p := pass{jobs: 2, entries: []entry{{id: "10"}, {id: "11"}, {id: "12"}}}
	for name, messages := range map[string]string{
		"both prefixes first":   "pg_restore:pg_restore:  " + first + second + failed + failed,
		"one line is whole":     "pg_restore: " + first + failed + "pg_restore:pg_restore: finished item 10\n " + second + failed,
		"inside a long message": "pg_restore: " + first + failed + "Command was: CREATE INpg_restore: " + second + "DEX\n" + failed,
	} {
		rejections, err := p.readRejections(messages+end, errors.New("exit status 1"))
		if got := entriesOf(rejections); err != nil || !slices.Equal(got, p.entries[1:]) {
			t.Errorf("%s: the rejections are %q, with the error %v, want the last two entries", name, got, err)
		}
	}
}
