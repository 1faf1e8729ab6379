package postgres

import (
	"context"
	"log"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// passOf returns a step that tries refused entries again, with some help, for as long as that gets further.
func (l *load) passOf(p pass) func(context.Context) error {
	return func(ctx context.Context) error {
		rejections, err := l.archive.run(ctx, p)
		// The messages of parallel jobs are mixed up.
		if err == nil && p.jobs > 1 {
			rejections, err = l.archive.run(ctx, pass{login: p.login, entries: entriesOf(rejections)})
		}
		for before := ""; err == nil && len(rejections) > 0 && messagesOf(rejections) != before; {
			before = messagesOf(rejections)
			rejections, err = l.tryAgain(ctx, p.login, rejections)
		}
		if err != nil {
			return err
		}
		return l.settle(rejections)
	}
}

// messagesOf has only what a further try can act on, so the tries come to an end.
func messagesOf(rejections []rejection) string {
	var text strings.Builder
	for _, r := range rejections {
		text.WriteString(r.id + " " + missingRole.FindString(r.message) + closedSetting.FindString(r.message) + "\n")
	}
	return text.String()
}

var (
	// Until a session has loaded an extension, its settings need a right.
	closedSetting = regexp.MustCompile(`ERROR:  permission denied to set parameter "(\w+\.[\w.]+)"`)
	// Only a superuser can have written such a function, so it is no code of the application.
	closedLanguage = regexp.MustCompile(`^could not execute query: ERROR:  permission denied for language \w+$`)
)

func (l *load) tryAgain(ctx context.Context, as login, rejections []rejection) ([]rejection, error) {
	again := pass{login: as}
	var adminsEntries []entry
	for _, r := range rejections {
		l.createMissingRole(ctx, r.message)
		if match := closedSetting.FindStringSubmatch(r.message); match != nil && r.is("FUNCTION", "PROCEDURE") {
			if err := l.lend(ctx, "set on parameter "+identifier(match[1])); err != nil {
				return nil, err
			}
		}
		if r.is("FUNCTION", "PROCEDURE") && closedLanguage.MatchString(r.message) && l.isSuperusersCode(r.entry) {
			adminsEntries = append(adminsEntries, r.entry)
		} else {
			again.entries = append(again.entries, r.entry)
		}
	}
	refused, err := l.archive.run(ctx, pass{login: l.adminLogin, entries: adminsEntries})
	if err != nil {
		return nil, err
	}
	if !isRight(rejections[0].entry) {
		// A dump cannot name the schema of the operator in IS DISTINCT FROM, NULLIF or USING.
		again.searchPath = l.contents.searchPath()
		if err := l.pinFunctions(ctx); err != nil {
			return nil, err
		}
	}
	rest, err := l.archive.run(ctx, again)
	return append(refused, rest...), err
}

// isSuperusersCode goes by the entry's owner. A function of the application could fake the server's message.
func (l *load) isSuperusersCode(e entry) bool {
	owner := e.text[strings.LastIndexByte(e.text, ' ')+1:]
	isOrdinary := slices.ContainsFunc(l.contents.Roles, func(r Role) bool {
		return strings.HasSuffix(e.text, " "+r.Name) && !slices.Contains(r.Attributes, "superuser")
	})
	return !isOrdinary && owner != l.appLogin.user.Name
}

var (
	// With these, the server lacks something, or only a superuser may make the object.
	outOfReach = regexp.MustCompile(`permission denied|must be (superuser|owner|able|member)|only (a )?superuser|only roles with|` +
		`does not exist|already exists|is not available|unrecognized|row-level security`)
	// With these, the source's rows break its own rule. They are worth more than the rule.
	brokenRule = regexp.MustCompile(`could not create (unique index|exclusion constraint)|violates foreign key`)
	// These say nothing about the dump.
	accident = regexp.MustCompile(`no connection to the server|server closed the connection|terminating connection|SSL SYSCALL|` +
		`canceling statement|deadlock detected|out of (shared )?memory`)
)

// settle names the objects that a database can do without, and fails for any other.
func (l *load) settle(rejections []rejection) error {
	for _, r := range rejections {
		log.Printf("Cannot restore %s: %s", r.entry, r.message)
		l.serverLacks = l.serverLacks || r.is("EXTENSION", "COLLATION")
	}
	for _, r := range rejections {
		// A materialized view's rows can be made again.
		isOptional := r.is("EXTENSION", "COLLATION", "MATERIALIZED VIEW DATA") || outOfReach.MatchString(r.message) ||
			brokenRule.MatchString(r.message)
		switch {
		case strings.Contains(r.message, "No space left"):
			return report.Finalf(nil, "the database's disk is full")
		case accident.MatchString(r.message):
			return report.Passingf(nil, "the server has broken off the restore of %s", r.entry)
		case !isOptional || l.holdsRows(r.entry):
			return report.Finalf(nil, "the server has refused %s%s", r.entry, l.afterMissing())
		}
		l.missing = append(l.missing, r.String())
	}
	return nil
}

func (l *load) afterMissing() string {
	if len(l.missing) == 0 {
		return ""
	}
	return ", after it has refused " + report.Some(l.missing)
}

// holdsRows is false for the rows of an extension's own table, which the dump does not create.
func (l *load) holdsRows(e entry) bool {
	if table, isData := strings.CutPrefix(e.text, "TABLE DATA "); isData {
		return slices.ContainsFunc(l.archive.entries, func(other entry) bool { return other.text == "TABLE "+table })
	}
	return e.is("TABLE", "BLOB", "BLOBS", "ROW SECURITY") && !e.is("TABLE ATTACH")
}
