package helm

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// A bare "," or "=" in a key would start a second assignment, which for
	// --set-file names any file on the machine.
	oneKey = regexp.MustCompile(`^([^\\,=]|\\.)+$`)
	scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)
)

// IsURL reports whether Helm would download a values file rather than open it.
func IsURL(file string) bool { return scheme.MatchString(file) }

// CheckKey refuses text that Helm would read as more than one value's key.
func CheckKey(key string) error {
	if !oneKey.MatchString(key) {
		return &Error{Message: fmt.Sprintf(`%q is not one Helm key: write a comma, an equals sign or a backslash in a key as \, \= or \\`, key)}
	}
	return nil
}

// flags joins every value to its flag, so that no text is read as a flag of its own.
func (o Options) flags() ([]string, error) {
	var flags []string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, "--"+name+"="+value)
			}
		}
	}

	add("namespace", o.Namespace)
	add("kube-version", o.KubeVersion)
	for _, version := range o.APIVersions {
		add("api-versions", CSVField(version))
	}
	for _, file := range o.ValueFiles {
		location, err := locate(file)
		if err != nil {
			return nil, err
		}
		add("values", CSVField(location))
	}
	if o.Values != "" {
		add("values", "-")
	}
	add("set", o.Set...)
	add("set-string", o.SetString...)
	for _, key := range slices.Sorted(maps.Keys(o.SetFile)) {
		if err := CheckKey(key); err != nil {
			return nil, err
		}
		location, err := locate(o.SetFile[key])
		if err != nil {
			return nil, err
		}
		add("set-file", key+"="+strings.NewReplacer(`\`, `\\`, `,`, `\,`).Replace(location))
	}
	return append(flags, o.switches()...), nil
}

// switches leaves out what is off, since older releases of Helm 3 lack some of these flags.
func (o Options) switches() []string {
	var flags []string
	if !o.SkipCRDs {
		flags = append(flags, "--include-crds")
	}
	if o.SkipTests {
		flags = append(flags, "--skip-tests")
	}
	if o.SkipSchemaValidation {
		flags = append(flags, "--skip-schema-validation")
	}
	return flags
}

// locate makes a path independent of the folder that Helm runs in.
func locate(file string) (string, error) {
	if IsURL(file) {
		return file, nil
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return "", fmt.Errorf("locating %s: %w", file, err)
	}
	return path, nil
}

// CSVField keeps text whole in a flag that Helm splits at commas.
func CSVField(text string) string {
	if !strings.ContainsAny(text, ",\"\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
