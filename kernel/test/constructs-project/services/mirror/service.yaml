implements: new::delete::class
