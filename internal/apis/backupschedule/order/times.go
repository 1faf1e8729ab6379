package order

import (
	"regexp"
	"strings"
	"time"

	// The function's image has no time zones.
	_ "time/tzdata"

	"github.com/robfig/cron/v3"

	"example.com/platform/function-objectbucket/internal/fault"
)

// Times are those at which a schedule fires. Kubernetes reads a CronJob with the same library.
type Times struct {
	schedule cron.Schedule
	zone     *time.Location
}

var (
	fiveFields = regexp.MustCompile(`^ *[0-9A-Za-z*?,/-]+( +[0-9A-Za-z*?,/-]+){4} *$`)
	// Go also takes a few names that Kubernetes refuses.
	zonePattern = regexp.MustCompile(`^[A-Z][A-Za-z0-9_+-]{0,13}(/[A-Z][A-Za-z0-9_+-]{0,13})*$`)
)

// The limits of the XRD.
const maxSchedule, maxZone = 200, 64

// ParseTimes returns nil if it finds a fault.
func ParseTimes(schedule, timeZone string, faults *fault.List) *Times {
	const example = "minute, hour, day of the month, month and day of the week, such as \"0 3 * * *\""
	var zone *time.Location
	if len(timeZone) <= maxZone && zonePattern.MatchString(timeZone) && !strings.EqualFold(timeZone, "Local") {
		zone, _ = time.LoadLocation(timeZone)
	}
	if zone == nil {
		faults.Addf("spec.timeZone", "%s is not valid: write a time zone, such as Europe/Berlin", fault.Quote(timeZone))
	}
	if len(schedule) > maxSchedule {
		faults.Addf("spec.cronSchedule", "has %d characters: write at most %d", len(schedule), maxSchedule)
		return nil
	}
	if schedule == "" {
		faults.Addf("spec.cronSchedule", "is missing: write %s", example)
		return nil
	}
	if !fiveFields.MatchString(schedule) {
		faults.Addf("spec.cronSchedule", "%s is not five fields: write %s", fault.Quote(schedule), example)
		return nil
	}
	parsed, err := cron.ParseStandard(schedule)
	switch {
	// Other cron programs take 7 too.
	case err != nil && strings.Contains(strings.Fields(schedule)[4], "7"):
		faults.Addf("spec.cronSchedule", "%s is not valid: write the day of the week from 0 to 6, with 0 for Sunday", fault.Quote(schedule))
	case err != nil:
		faults.Addf("spec.cronSchedule", "%s is not valid (%v): write %s", fault.Quote(schedule), err, example)
	// The library looks five years ahead, which includes a 29 February.
	case parsed.Next(time.Unix(0, 0).UTC()).IsZero():
		faults.Addf("spec.cronSchedule", "%s never fires: write a day that the month has", fault.Quote(schedule))
	case zone != nil:
		return &Times{parsed, zone}
	}
	return nil
}

// After returns the first time after another.
func (t *Times) After(other time.Time) time.Time { return t.schedule.Next(other.In(t.zone)).UTC() }
