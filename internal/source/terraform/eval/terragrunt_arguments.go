package eval

import "strings"

// addArguments reads the variables that the extra_arguments of one of a unit's files give to Terraform.
func (u *Unit) addArguments(c *config) {
	terraform := nested(c.body, "terraform")
	if terraform == nil {
		return
	}
	for _, extra := range c.scope().member(terraform, "extra_arguments").Items() {
		for key, v := range extra.Get("env_vars").entries() {
			if name, ok := strings.CutPrefix(key, "TF_VAR_"); ok {
				u.Environment[name] = v
			}
		}
		arguments := extra.Get("arguments").Items()
		for i, argument := range arguments {
			flag, value, hasValue := strings.Cut(argument.Text(), "=")
			if !hasValue && i+1 < len(arguments) {
				value = arguments[i+1].Text()
			}
			switch flag {
			case "-var-file", "--var-file":
				u.addVarFile(c, String(value, extra.At))
			case "-var", "--var":
				name, text, _ := strings.Cut(value, "=")
				u.Flags[name] = c.e.withGap(String(text, argument.At))
			}
		}
		for _, key := range []string{"required_var_files", "optional_var_files"} {
			for _, file := range extra.Get(key).Items() {
				u.addVarFile(c, file)
			}
		}
	}
}

func (u *Unit) addVarFile(c *config, given *Value) {
	if name, err := locate(c.dir, given.Text()); err == nil && c.e.loader.has(name) {
		u.VarFiles = append(u.VarFiles, name)
	} else if given.isOpen {
		u.Problems = append(u.Problems, Problem{given.At, "The name of a file of variables is not known: " + c.e.Show(given.Text()) + "."})
	}
}
