locals { b = "a_override" }
variable "size" { default = 2 }
