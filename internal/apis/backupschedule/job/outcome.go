package job

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A restore ends with this code if it finds data, and leaves that alone.
const codeHasData = 20

// causes has the exit codes of the scripts. A status quotes no log, which could have rows in it.
var causes = map[int32]string{
	10:          "the database cannot be reached, or refuses the password",
	11:          "the bucket cannot be reached, or refuses the access",
	12:          "the repository has another password than the BackupSchedule's passwordSecret gives",
	13:          "the dump or its upload has failed, and nothing is saved",
	14:          "the backup is saved, but the expired ones could not be removed",
	codeHasData: "the database has data",
	21:          "the schedule has no such backup",
	22:          "the backup could not be read or restored, and the database is still empty",
}

var exitCode = regexp.MustCompile(`exit code (\d{1,3}) `)

// An Outcome is what a Job has come to.
type Outcome struct {
	Name string
	// Ended is zero while the Job goes on.
	Created, Ended time.Time
	// Failure is a sentence, or "".
	Failure string
	// FoundData is set if a restore has left a database alone. HasStarted is set if a pod runs, or is ending.
	FoundData, HasStarted bool
}

// Succeeded reports whether the Job has done its work.
func (o Outcome) Succeeded() bool { return !o.Ended.IsZero() && o.Failure == "" }

// OutcomeOf reads a Job.
func OutcomeOf(raw *structpb.Struct) Outcome {
	j := xr.ReadObject(raw)
	count := func(field string) float64 { return pbstruct.At(raw, "status", field).GetNumberValue() }
	isEnding := len(j.Status.Conditions) > 0 || len(pbstruct.Object(raw, "status", "uncountedTerminatedPods").GetFields()) > 0
	o := Outcome{Name: j.Metadata.Name, Created: Time(j.Metadata.Created), HasStarted: count("ready")+count("succeeded") > 0 || isEnding}
	if c := j.Condition("Complete"); c.Status == "True" {
		o.Ended = Time(c.Since)
	}
	if c := j.Condition("Failed"); c.Status == "True" {
		cause := "its pod was killed or could not start"
		if match := exitCode.FindStringSubmatch(c.Message); match != nil {
			code, _ := strconv.ParseInt(match[1], 10, 32)
			cause, o.FoundData = causes[int32(code)], code == codeHasData
		} else if c.Reason == "DeadlineExceeded" {
			cause = "it has taken longer than the setting timeoutMinutes allows"
		}
		o.Ended, o.Failure = Time(c.Since), fmt.Sprintf("The Job %s has failed: %s. See kubectl logs job/%[1]s.", o.Name, cause)
	}
	return o
}

// Time reads a time of Kubernetes. It is zero if there is none.
func Time(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}
