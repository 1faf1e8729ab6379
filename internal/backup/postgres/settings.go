package postgres

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// valueSettings change how a value is read, or what a generated column or a materialized view computes.
var valueSettings = []string{
	"TimeZone", "DateStyle", "lc_monetary", "lc_numeric", "lc_time", "default_text_search_config",
}

// An application's own settings have a dot.
func (s Setting) shapesValues() bool {
	return slices.Contains(valueSettings, s.Name) || strings.Contains(s.Name, ".")
}

// applicationsSettings returns those under which the source's applications ran. A later one overrides an earlier one.
func (c *Contents) applicationsSettings() []Setting {
	all := slices.Clone(c.Defaults)
	for _, role := range slices.Compact([]string{"", c.Database.Owner, c.User}) {
		for _, s := range c.Database.Settings {
			if s.Role == role {
				all = append(all, s)
			}
		}
	}
	return all
}

var listItem = regexp.MustCompile(`"((?:[^"]|"")*)"|[^,\s]+`)

// items splits a parameter whose value is a list of names.
func (s Setting) items() (names []string) {
	for _, match := range listItem.FindAllStringSubmatch(s.Value, -1) {
		if strings.HasPrefix(match[0], `"`) {
			names = append(names, strings.ReplaceAll(match[1], `""`, `"`))
		} else {
			names = append(names, strings.ToLower(match[0]))
		}
	}
	return names
}

// searchPath returns the schemas in which the source's applications found a name.
func (c *Contents) searchPath() []string {
	path := []string{"$user"}
	for _, s := range c.applicationsSettings() {
		if s.Name == "search_path" {
			path = s.items()
		}
	}
	if i := slices.Index(path, "$user"); i >= 0 {
		path[i] = c.User
	}
	// A function may be older than the setting.
	return append(path, "public")
}

// lendSettings makes the load compute values as the source did. The other settings could stop it, and so come last.
func (l *load) lendSettings(ctx context.Context) error {
	for _, s := range l.contents.applicationsSettings() {
		if s.Role = ""; !s.shapesValues() {
			continue
		}
		err := l.admin.exec(ctx, s.statement(identifier(l.appLogin.database)))
		if err := unlessRefused(err); err != nil {
			return err
		}
		// A dump has money as that locale writes it.
		if err != nil && s.Name == "lc_monetary" {
			l.serverLacks = true
		}
	}
	return nil
}

// restoreSettings keeps those of the empty database, unless the source had others.
func (l *load) restoreSettings(ctx context.Context, empty Database) error {
	name := identifier(l.appLogin.database)
	if err := l.admin.exec(ctx, "alter database "+name+" reset all"); err != nil {
		return err
	}
	source := l.contents.Database
	source.Settings = slices.Clone(source.Settings)
	if l.isForeign() {
		// The application's user takes the place of others, and must be able to use all that it now owns.
		source.Settings = slices.DeleteFunc(source.Settings, func(s Setting) bool {
			isItsOwn := s.Role == "" || s.Role == l.appLogin.user.Name
			return isItsOwn && s.Name == "role"
		})
		for _, s := range l.contents.applicationsSettings() {
			isNeeded := s.shapesValues() || s.Name == "search_path"
			if isNeeded && s.Role != "" {
				source.Settings = append(source.Settings,
					Setting{Role: l.appLogin.user.Name, InDatabase: true, Name: s.Name, Value: s.Value})
			}
		}
	}
	if err := l.restoreDatabase(ctx, empty); err != nil {
		return err
	}
	return l.restoreDatabase(ctx, source)
}

// restoreDatabase gives the new database the settings and the rights of another.
func (l *load) restoreDatabase(ctx context.Context, d Database) error {
	type change struct{ subject, statement string }
	name := identifier(l.appLogin.database)
	changes := []change{
		{"the rights to the database", "revoke all on database " + name + " from public"},
		{"the database's connection limit", fmt.Sprint("alter database ", name, " connection limit ", d.ConnectionLimit)},
		{"the database's comment", "comment on database " + name + " is " + literal(d.Comment)},
	}
	for _, g := range d.Grants {
		changes = append(changes, change{"the right " + g.Privilege + " to the database", g.statement(name)})
	}
	for _, s := range d.Settings {
		subject := "the setting " + s.Name
		// If the new server lacked that library, nobody could log in.
		if strings.HasSuffix(s.Name, "_preload_libraries") {
			l.missing = append(l.missing, subject)
			continue
		}
		changes = append(changes, change{subject, s.statement(name)})
	}
	for _, c := range changes {
		if err := l.try(ctx, c.subject, c.statement); err != nil {
			return err
		}
	}
	return nil
}

func (g Grant) statement(database string) string {
	statement := "grant " + g.Privilege + " on database " + database + " to "
	switch {
	case g.Role == "":
		return statement + "public"
	case g.IsGrantable:
		return statement + identifier(g.Role) + " with grant option"
	default:
		return statement + identifier(g.Role)
	}
}

func (s Setting) statement(database string) string {
	value := literal(s.Value)
	// PostgreSQL quotes each item of these lists itself.
	isList := s.Name == "search_path" || s.Name == "temp_tablespaces"
	if isList && len(s.items()) > 0 {
		value = joined(s.items(), literal)
	}
	set := " set " + identifier(s.Name) + " = " + value
	switch {
	case s.Role == "":
		return "alter database " + database + set
	case s.InDatabase:
		return "alter role " + identifier(s.Role) + " in database " + database + set
	default:
		return "alter role " + identifier(s.Role) + set
	}
}
