output "numbers" { value = [abs(-1), ceil(1.2), floor(1.8), log(8, 2), max(1, 2), min(1, 2), parseint("ff", 16), pow(2, 5), signum(-3), sum([1, "2"])] }
output "text" { value = [chomp("a\n"), indent(2, "a\nb"), join("-", ["a", 1]), lower("A"), upper("a"), title("a b"), strrev("ab"), substr("abcd", 1, 2)] }
output "trim" { value = [trim("?a?", "?"), trimprefix("v1", "v"), trimsuffix("a.yaml", ".yaml"), trimspace(" a\n"), split(",", "a,,b"), split(",", "")] }
output "format" { value = [format("%s-%03d-%v", "a", 7, true), formatlist("%s=%s", ["a", "b"], "x"), formatdate("YYYY", "2024-01-02T00:00:00Z")] }
output "patterns" { value = [regex("v(\\d+)", "v12"), regexall("\\d", "1a2"), replace("a.b", ".", "-"), replace("a12", "/(\\d)/", "<$1>"), replace("a/b", "/", "-")] }
output "tests" { value = [startswith("ab", "a"), endswith("ab", "a"), strcontains("abc", "b"), contains(["a"], "a"), contains(["1"], 1)] }
output "names" { value = [basename("a/b.yaml"), dirname("a/b.yaml"), dirname("b"), urlencode("a b/c")] }
output "length" { value = [length("héé"), length([1]), length({ a = 1, b = 2 }), length(toset(["a", "a"])), can(length(null)), can(length(1))] }
output "lookup" { value = [lookup({ a = 1 }, "a"), lookup({ a = 1 }, "b", null), lookup({ a = null }, "a", 2), lookup(tomap({ a = "x" }), "b", 1), can(lookup({}, "a"))] }
output "coalesce" { value = [coalesce("", null, "a"), coalesce(1, "a"), coalesce(null, false), coalescelist([], [1]), can(coalesce("", null))] }
output "element" { value = [element(["a", "b"], 3), index(["a", "b"], "b"), can(index(["a"], "c")), can(element([], 0)), one([]), one(["a"]), can(one([1, 2]))] }
output "merge" { value = [merge(), merge({ a = { x = 1 } }, null, { a = { y = 2 } }), merge({ a = 1 }, { a = null }), can(merge([1]))] }
output "lists" { value = [concat([1], ["a"]), flatten([[1, [2]], 3, toset(["b", "a"])]), compact(["a", "", null]), distinct([1, 1, 2]), reverse([1, 2])] }
output "slices" { value = [slice([1, 2, 3], 1, 2), sort(["b", "10", "9"]), chunklist([1, 2, 3], 2), range(3), range(1, 6, 2)] }
output "maps" { value = [keys({ b = 1, a = 2 }), values({ b = 1, a = 2 }), zipmap(["a", "b"], [1, "x"])] }
output "sets" { value = [setunion(["a"], ["b"]), setintersection(["a", "b"], ["b"]), setsubtract(["a", "b"], ["b"]), setproduct(["a", "b"], [1])] }
output "booleans" { value = [alltrue([]), alltrue([true, "true"]), alltrue([true, null]), anytrue([]), anytrue([false, true])] }
output "conversions" { value = [tostring(1), tonumber("1.50"), tobool("true"), tolist([1, "a"]), toset(["b", "a", "b"]), tomap({ a = 1, b = "x" }), tostring(null)] }
output "base64" { value = [base64encode("é"), base64decode("w6k="), can(base64decode("!")), can(base64decode("/w=="))] }
output "hashes" { value = [md5("a"), sha1("a"), sha256("a"), sha512("a"), base64sha256("a")] }
output "json" { value = [jsonencode({ b = [1, null], a = "<" }), jsondecode("{\"a\": [1.5, true]}"), jsondecode(jsonencode({ a = toset([1]) })), can(jsondecode("{"))] }
output "yaml" { value = [yamlencode({ b = [1, null, "2"], a = "x\ny\n", c = {} }), yamldecode("a: yes\nb: off\nc: 010\nd: 1.10\ne: [x]"), can(yamldecode("a: 1\n---\nb: 2"))] }
output "csv" { value = csvdecode("a,b\n1,2") }
output "sensitive" { value = nonsensitive(sensitive({ a = "x" })) }
output "files" { value = [file("files/a.txt"), filebase64("files/a.txt"), filesha1("files/a.txt"), filemd5("files/a.txt"), filesha256("files/a.txt")] }
output "exists" { value = [fileexists("files/a.txt"), fileexists("files/c.txt"), try(file("files/c.txt"), "absent"), file(abspath("files/a.txt"))] }
output "fileset" { value = [fileset("files", "*.txt"), fileset(path.module, "files/**"), fileset("./files/", "{sub/b,a}.txt"), fileset("absent", "*")] }
