// A plug-in for clang-tidy. Release 19 runs every check over all of Qt and the standard library, and then drops what it
// finds there, which is most of its time. This keeps the checks to the declarations outside system headers.

#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using clang::ast_matchers::MatchFinder;

class OwnCodeOnly : public clang::tidy::ClangTidyCheck
{
public:
    using ClangTidyCheck::ClangTidyCheck;

    /// The translation unit is matched before anything in it is visited.
    void registerMatchers(MatchFinder *finder) override
    {
        finder->addMatcher(clang::ast_matchers::translationUnitDecl(), this);
    }

    void check(const MatchFinder::MatchResult &result) override
    {
        std::vector<clang::Decl *> own;
        for (clang::Decl *declaration : result.Context->getTranslationUnitDecl()->decls()) {
            const clang::SourceLocation place = declaration->getLocation();
            if (place.isValid() && !result.SourceManager->isInSystemHeader(place))
                own.push_back(declaration);
        }
        result.Context->setTraversalScope(own);
    }
};

class Module : public clang::tidy::ClangTidyModule
{
public:
    void addCheckFactories(clang::tidy::ClangTidyCheckFactories &factories) override
    {
        factories.registerCheck<OwnCodeOnly>("layerscope-own-code-only");
    }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registration("layerscope", "Skips system headers.");

} // namespace
