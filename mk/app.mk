# SPDX-License-Identifier: MIT
# A user's code: APP, which is built in, and MODULES.

# $(call find_sources,VARIABLE,NAME,FIND-TESTS,WHAT) sets NAME_files, NAME_id and NAME_link.
# make cannot name a file with a space in its path, so the folder is reached by a link.
define find_sources
$2_folder := $$(shell folder=$$(call quote,$$(value $1)); \
	case $$$$folder in ("~/"*) folder=$$$$HOME/$$$${folder#??};; esac; \
	cd -- "$$$$folder" 2>/dev/null && pwd -P)
$$(if $$($2_folder),,$$(error $1=$$(value $1) is not a folder))
$2_files := $$(shell cd $$(call quote,$$($2_folder)) && \
	find -L . $$($3) -printf '%P\n' 2>/dev/null | LC_ALL=C sort | tr ' ' '?')
$$(if $$($2_files),,$$(error $1=$$(value $1) has no $4 file))
$$(if $$(findstring ?,$$($2_files)),$$(error $1=$$(value $1): rename the source file whose name has a space))
$2_id := $$(firstword $$(shell printf %s $$(call quote,$$($2_folder)) | cksum))
$2_link := $(O)/host/$2-$$($2_id)
$$(shell mkdir -p $(O)/host && ln -sfn $$(call quote,$$($2_folder)) $$($2_link))
endef

# The build folder and the modules' may lie inside APP.
left_out = -name '.*' $(foreach g,$(subst $(comma), ,$(APP_EXCLUDE)),-o -path $(call quote,./$(g:%/=%))) \
	-o -samefile $(call quote,$(abspath $(O))) $(if $(modules_folder),-o -samefile $(call quote,$(modules_folder)))
app_tests = -mindepth 1 \( $(left_out) \) -prune -o -type f -name '*.[cS]'
modules_tests := -maxdepth 1 -type f -name '[!.]*.c'

$(if $(APP),$(shell mkdir -p $(O)))
$(if $(MODULES),$(eval $(call find_sources,MODULES,modules,modules_tests,.c)))
$(if $(APP),$(eval $(call find_sources,APP,app,app_tests,.c or .S)))

# A relative -I counts from the source folder, and then from where make was started.
relative_includes = $(filter-out /% '% "%,$(patsubst -I%,%,$(filter -I%,$(subst -I ,-I,$(APP_CFLAGS)))))
user_includes = $(foreach d,$(relative_includes),-I$(1)/$d -I$(call quote,$(value PWD))/$d) \
	$(filter -I/%,$(subst -I ,-I,$(if $(findstring \,$(APP_CFLAGS))$(findstring ",$(APP_CFLAGS))$(findstring ',$(APP_CFLAGS)),,$(APP_CFLAGS)))) \
	-Iinclude/released -idirafter $(1)

linux_headers := $(patsubst %,$(O)/include/app/linux/%.h,atomic bitfield bitops bits bug compiler completion delay device \
	err errno init interrupt io iopoll jiffies kernel kthread list minmax module moduleparam mutex pci printk sched slab \
	spinlock string timer types wait workqueue)

$(linux_headers): mk/app.mk
	@mkdir -p $(@D) && echo '#include <bootscope/linux/all.h>' >$@

# $(call compile_user,ARCH,NAME,FLAGS)
compile_user = $(call compile,$(1),-Wall -isystem $(O)/include/app $($(1)_traced) \
	-fmacro-prefix-map=$($(2)_link)=$(2) $(3) $(APP_CFLAGS),$<,$(2)/$*,tools/compile-app $($(1)_kernel_wrapper))

define user_code
$(O)/$1/app-$$(app_id)/flags $(O)/$1/modules-$$(modules_id)/flags: FORCE
	$$(call remember,$$(APP_CFLAGS) $$(if $$(relative_includes),$$(value PWD)))

$1_app_objects := $$(app_files:%=$(O)/$1/app-$$(app_id)/%.o)
$1_module_objects := $$(modules_files:%=$(O)/$1/modules-$$(modules_id)/%.o)
$1_modules := $$(modules_files:%.c=$(O)/$1/modules/%.ko)

$$($1_app_objects) $$($1_module_objects): $(O)/$1/flags $$($1_kernel_wrapper) | $$(linux_headers)
$$($1_app_objects): private own_includes = $$(call user_includes,$$(app_link))
$$($1_app_objects): $(O)/$1/app-$$(app_id)/%.o: $$(app_link)/% $(O)/$1/app-$$(app_id)/flags
	$$(call compile_user,$1,app)
$$($1_module_objects): private own_includes = $$(call user_includes,$$(modules_link))
$$($1_module_objects): $(O)/$1/modules-$$(modules_id)/%.o: $$(modules_link)/% $(O)/$1/modules-$$(modules_id)/flags
	$$(call compile_user,$1,modules,-DMODULE $$($1_module_cflags))

$(O)/$1/module.lds: linker/module.lds.S $(O)/$1/flags
	$$(call preprocess_script,$1)
$(O)/$1/module_tables.o: trace/image/module_tables.c $(O)/$1/flags
	$$(call compile,$1,$$(warnings),$$<)
$(O)/$1/modules/folder: FORCE
	$$(call remember,$$(modules_id))

$$($1_modules): $(O)/$1/modules/%.ko: $(O)/$1/modules-$$(modules_id)/%.c.o $(O)/$1/kernel.elf $(O)/$1/module.lds \
		$(O)/$1/module_tables.o $(O)/$1/modules/folder tools/link-module
	$$(call say,LINK,$$@)
	$(Q)tools/link-module $(O)/host/mktables-$1 $$($1_binutils)nm $(O)/$1/kernel.elf $$@ $$< $(O)/$1/module_tables.o \
		'$$($1_ldflags) -T $(O)/$1/module.lds $$($1_kernel_ldflags) $$($1_module_ldflags)' '$$($1_runtime)' \
		$$($1_cc) $$($1_module_cflags)

-include $$($1_module_objects:.o=.d) $(O)/$1/module.lds.d $(O)/$1/module_tables.d
endef
