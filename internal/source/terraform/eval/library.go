package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// library lists the functions that work on go-cty's values. One that is in neither list, such as timestamp, is unknown.
func library() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc, "max": stdlib.MaxFunc,
		"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"upper": stdlib.UpperFunc, "formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc, "replace": replaceFunc(),
		"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix), "strcontains": textTest(strings.Contains),
		"basename": textFunc(path.Base), "dirname": textFunc(path.Dir), "urlencode": textFunc(url.QueryEscape),

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "keys": stdlib.KeysFunc, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

		"csvdecode": stdlib.CSVDecodeFunc, "base64encode": textFunc(encodeBase64), "base64decode": decodeBase64Func(),
		"md5":    textFunc(func(s string) string { return fmt.Sprintf("%x", md5.Sum([]byte(s))) }),
		"sha1":   textFunc(func(s string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(s))) }),
		"sha256": textFunc(func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }),
		"sha512": textFunc(func(s string) string { return fmt.Sprintf("%x", sha512.Sum512([]byte(s))) }),
		"base64sha256": textFunc(func(s string) string {
			sum := sha256.Sum256([]byte(s))
			return encodeBase64(string(sum[:]))
		}),
	}
}

func encodeBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// ofTexts makes a function of some strings.
func ofTexts(count int, result cty.Type, call func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{{Type: cty.String}}, count), Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

func textFunc(change func(string) string) function.Function {
	return ofTexts(1, cty.String, func(args []cty.Value) (cty.Value, error) { return cty.StringVal(change(args[0].AsString())), nil })
}

func textTest(test func(text, part string) bool) function.Function {
	return ofTexts(2, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	})
}

func decodeBase64Func() function.Function {
	return ofTexts(1, cty.String, func(args []cty.Value) (cty.Value, error) {
		data, err := base64.StdEncoding.DecodeString(args[0].AsString())
		if err == nil && !utf8.Valid(data) {
			err = errors.New("the result is not UTF-8")
		}
		return cty.StringVal(string(data)), err
	})
}

func isPattern(search string) bool {
	return len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/'
}

func replaceFunc() function.Function {
	return ofTexts(3, cty.String, func(args []cty.Value) (cty.Value, error) {
		if search := args[1].AsString(); isPattern(search) {
			return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	})
}
