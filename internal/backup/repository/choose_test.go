package repository

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var now = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)

func daysAgo(days int) time.Time { return now.AddDate(0, 0, -days) }

// listOf reads backups such as "good 3", which is that many days old. The ID is the whole text.
func listOf(backups ...string) *List {
	var all []snapshot
	unreadable := map[string]time.Time{}
	for _, text := range backups {
		kind, age, _ := strings.Cut(text, " ")
		days, _ := strconv.Atoi(age)
		run := tagRun + text
		dump := snapshot{ID: text, Host: "backupschedule", Time: daysAgo(days), stored: daysAgo(days), Tags: map[string][]string{
			"old": {"data"}, "oldEmpty": {"empty"}, "damaged": {"damaged"}, "repaired": {"data", run, "repaired"},
			"good": {"data", run}, "read": {"data", run}, "empty": {"empty", run}, "failed": {"data", run}, "killed": {"data", run}, "future": {"data", run},
		}[kind]}
		record := snapshot{ID: "record of " + text, Host: "backupschedule-record", Time: dump.Time, Tags: []string{run, "verified=Restore"}}
		switch kind {
		case "good", "empty", "repaired":
			all = append(all, dump, record)
		case "future":
			dump.Time = daysAgo(-400)
			all = append(all, dump, record)
		case "read":
			record.Tags = []string{run, "verified=Read"}
			all = append(all, dump, record)
		case "failed":
			record.Tags = []string{run}
			all = append(all, dump, record)
		case "orphan":
			all = append(all, record)
		case "theirs":
			dump.Host = "laptop"
			all = append(all, dump)
		case "unreadable":
			unreadable[text] = dump.Time
		default:
			all = append(all, dump)
		}
	}
	return newList(all, unreadable)
}

func TestLatest(t *testing.T) {
	for name, tc := range map[string]struct {
		backups []string
		upTo    time.Time
		// want is the ID, or words of the error.
		want string
	}{
		"Newest":              {backups: []string{"good 2", "good 1", "old 3"}, want: "good 1"},
		"WithRows":            {backups: []string{"old 9", "empty 1"}, want: "old 9"},
		"OnlyEmpty":           {backups: []string{"empty 2", "oldEmpty 1"}, want: "oldEmpty 1"},
		"OnlyGood":            {backups: []string{"good 9", "failed 4", "killed 3", "damaged 2", "repaired 1", "future 0", "theirs 0"}, want: "good 9"},
		"NeverEmptyInSilence": {backups: []string{"failed 2", "empty 1"}, want: "no backup is good"},
		"LaterUnreadable":     {backups: []string{"good 2", "unreadable 1"}, want: "may be the last backup"},
		"EarlierUnreadable":   {backups: []string{"unreadable 2", "good 1"}, want: "good 1"},
		"AtItsTime":           {backups: []string{"good 3", "good 2", "good 1"}, upTo: daysAgo(2), want: "good 2"},
		"EmptyAtThatTime":     {backups: []string{"good 4", "empty 3", "good 1"}, upTo: daysAgo(2), want: "empty 3"},
		"TooEarly":            {backups: []string{"good 1"}, upTo: daysAgo(2), want: "no backup that old"},
		"None":                {backups: []string{"theirs 1"}, want: "no backup yet"},
	} {
		b, _, err := listOf(tc.backups...).Latest(tc.upTo)
		if err == nil && b.ID != tc.want {
			t.Errorf("%s: got %s, want %s", name, b.ID, tc.want)
		}
		if err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %s", name, err, tc.want)
		}
	}
}

func TestExpired(t *testing.T) {
	for name, tc := range map[string]struct{ backups, want []string }{
		"ByAge":           {[]string{"good 15", "old 16", "good 14", "good 0"}, []string{"good 15", "old 16", "record of good 15"}},
		"LastWithRows":    {[]string{"good 40", "good 30", "empty 20", "empty 0"}, []string{"empty 20", "good 40", "record of empty 20", "record of good 40"}},
		"OfRelease2":      {[]string{"old 40", "old 30", "empty 0"}, []string{"old 40"}},
		"EachDegree":      {[]string{"good 50", "old 40", "killed 30", "damaged 20", "empty 0"}, nil},
		"OnlyReadSince":   {[]string{"good 30", "read 20", "read 0"}, []string{"read 20", "record of read 20"}},
		"FutureIsNotLast": {[]string{"good 30", "future 20", "empty 0"}, nil},
		"FutureExpires":   {[]string{"future 20", "good 0"}, []string{"future 20", "record of future 20"}},
		"WhatIsNotGood": {
			[]string{"failed 30", "killed 20", "damaged 15", "failed 1", "good 0"}, []string{"damaged 15", "failed 30", "killed 20", "record of failed 30"},
		},
		"RecordsAndOthers": {[]string{"orphan 20", "orphan 1", "theirs 99", "good 0"}, []string{"record of orphan 20"}},
	} {
		if diff := cmp.Diff(tc.want, slices.Sorted(slices.Values(listOf(tc.backups...).expired(daysAgo(14), "Restore")))); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestAnOrderThatAsksForReadKeepsNoOlderBackup(t *testing.T) {
	if got := listOf("good 30", "read 0").expired(daysAgo(14), "Read"); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
